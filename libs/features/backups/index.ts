export { backUp, backupFolder } from './backup.js';
export { BackupsSkill } from './backups.skill.js';
export { restore } from './restore.js';
