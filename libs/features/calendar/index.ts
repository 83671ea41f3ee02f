export { CalendarSkill } from './calendar.skill.js';
