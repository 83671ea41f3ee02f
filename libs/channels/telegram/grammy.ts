// grammY is slow to load and many commands never call Telegram, so this file is imported on first use.
export { Api, InputFile } from 'grammy';
