export { ClockTime, localTime } from './local-time.js';
export { Schedule, showWaiting } from './schedule.js';
export type { PlannedPost, WaitingPost } from './schedule.js';
export { ScheduleSkill } from './schedule.skill.js';
