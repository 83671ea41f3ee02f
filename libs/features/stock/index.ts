export { StockSkill } from './stock.skill.js';
