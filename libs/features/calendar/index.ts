export { CalendarSkill } from './calendar.skill.js';
export { fetchCalendar } from './source.js';
