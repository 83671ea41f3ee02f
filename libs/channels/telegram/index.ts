export { TelegramChannel } from './telegram.channel.js';
