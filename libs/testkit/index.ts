export { FakeAnthropic, text, toolUse } from './anthropic/fake-anthropic.js';
export type { ModelRequest, Scripted } from './anthropic/fake-anthropic.js';
export { FakeServer } from './fake-server.js';
export type { Exchange } from './fake-server.js';
export { OWNER, startFleet, TestFleet } from './fleet.js';
export { FakeTelegram } from './telegram/fake-telegram.js';
export { FakeChat, person } from './telegram/fake-chat.js';
export type { BotMessage, FakeBot } from './telegram/fake-chat.js';
export { until } from './until.js';
