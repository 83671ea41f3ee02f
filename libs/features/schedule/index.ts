export { ClockTime, localTime } from './local-time.js';
export { Schedule } from './schedule.js';
export type { PlannedPost } from './schedule.js';
export { ScheduleSkill } from './schedule.skill.js';
