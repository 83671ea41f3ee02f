export { Clock } from './clock.js';
export { DAY_MS, HOUR_MS, MINUTE_MS, pause } from './durations.js';
export { localDay } from './local-day.js';
