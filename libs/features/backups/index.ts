export { backUp, backupFolder } from './backup.js';
export { BackupsSkill } from './backups.skill.js';
export { restore } from './restore.js';
export { checkArchive } from './archive.js';
export { RestoreFinisher } from './restore-finisher.js';
