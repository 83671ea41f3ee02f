export { CalendarSkill } from './calendar.skill.js';
export { fetchCalendar } from './source.js';
export type { Occurrence } from './ical/read-calendar.js';
