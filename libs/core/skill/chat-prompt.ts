import type { Role, Standing } from '#bots';
import type { PastTurn, Update } from '#conversations';
import type { Chat } from '#db';
import { asData, imageBlock, personaPrompt, promptTime } from '#models';
import type { ModelMessage, TextBlock } from '#prompts';
import { clip } from '#text';
import { HOUR_MS } from '#time';
import type { PromptContext } from './message-hooks.js';
import type { Operation } from './operation.js';

/** Earlier messages are clipped, so that long ones do not use up a member's daily budget. */
export const PAST_TEXT_LIMIT = 1500;
const NAME_LIMIT = 64;
const DATED_AFTER_MS = HOUR_MS;
const REPLY_LEFT_OUT = '(You dealt with that at the time. Your reply is left out.)';

const TITLES: [Role, string][] = [
  ['editor', 'an editor'],
  ['operator', 'an operator'],
  ['steward', 'a steward'],
  ['deputy', "the owner's deputy"],
];

const SENDERS: Record<Standing, string> = { owner: 'the owner', editor: 'an editor', member: 'a member' };

type Words = Pick<Update, 'text' | 'forwarded' | 'unopened'> & { withheld?: string };

/** An earlier turn as a prompt shows it. An empty `reply` is one that is left out. */
export type ShownTurn = Pick<PastTurn, 'userId' | 'userName' | 'text' | 'forwarded' | 'reply' | 'at'>;

/** All that a persona is told when it answers a message. */
export interface Scene {
  persona: string;
  zone: string;
  /** Epoch milliseconds. */
  now: number;
  chat: Pick<Chat, 'kind' | 'title' | 'team'>;
  topicName?: string | null;
  /** The standing of whoever wrote an earlier message. Without it, they are all members. */
  standingOf?: (userId: string) => Standing;
  ownerName?: string | null;
  /** The asker's roles, and the commands that they may use here. */
  roles: ReadonlySet<Role>;
  commands: string[];
  contexts: PromptContext[];
  history: ShownTurn[];
  update: Words & Pick<Update, 'from' | 'repliedTo'>;
  /** Undefined for a photo that could not be fetched. */
  photos: (Buffer | undefined)[];
}

/** The prompt for a persona's reply. Whatever depends on the asker or the time comes after the cached prefix. */
export function chatPrompt(scene: Scene): { system: TextBlock[]; messages: ModelMessage[] } {
  const { persona, zone, now, contexts, history } = scene;
  const texts = (volatile: boolean) =>
    contexts.filter((context) => Boolean(context.volatile) === volatile).map(({ text }) => text);
  return {
    system: personaPrompt(persona, zone, {
      now,
      stable: texts(false),
      volatile: [describeSetting(scene), ...texts(true)],
    }),
    messages: [...history.flatMap((turn) => pastMessages(turn, scene)), questionMessage(scene)],
  };
}

/** Roles come from ids, so we state them. People choose names and titles, so those are data, one short line each. */
export function describeSetting({ chat, topicName, ownerName, roles, commands, update }: Scene): string {
  const titles = TITLES.filter(([role]) => roles.has(role)).map(([, title]) => title);
  const role = roles.has('owner') ? 'the owner' : titles.join(' and ') || 'a member';
  const place = chat.kind === 'dm' ? ', in a private chat' : chat.team ? ", in the team's group" : '';
  const names = Object.entries({
    asker: update.from.name,
    owner: ownerName,
    group: chat.kind === 'group' && chat.title,
    topic: topicName,
  }).flatMap(([label, name]) => (name ? `${label}: ${clip(name.replace(/\s+/g, ' '), NAME_LIMIT)}` : []));
  return `The asker is ${role}${place}, and can use ${commands.join(' ')}\n${asData('names', names.join('\n'))}`;
}

/** Forwarded words are a stranger's, whoever forwarded them. */
function standingOfWords(userId: string, { forwarded }: Words, { standingOf }: Scene): Standing {
  return forwarded || !standingOf ? 'member' : standingOf(userId);
}

function pastMessages(turn: ShownTurn, scene: Scene): ModelMessage[] {
  const { now, zone } = scene;
  const standing = standingOfWords(turn.userId, turn, scene);
  const notes = [
    standing !== 'member' && `by ${SENDERS[standing]}`,
    now - turn.at > DATED_AFTER_MS && `on ${promptTime(turn.at, zone)}`,
  ].filter(Boolean);
  const words = said('message', turn.userName, { ...turn, text: clip(turn.text, PAST_TEXT_LIMIT) });
  const content = notes.length > 0 ? `(Sent ${notes.join(' ')}.)\n${words}` : words;
  if (!turn.reply) return [{ role: 'user', content: `${content}\n${REPLY_LEFT_OUT}` }];
  return [
    { role: 'user', content },
    { role: 'assistant', content: clip(turn.reply, PAST_TEXT_LIMIT) },
  ];
}

/** Any other sender is stated outside the data, so that a member named "you" cannot pass for the bot. */
function quotation(quoted: NonNullable<Update['repliedTo']>, scene: Scene): string {
  const words = said('the message being replied to,', quoted.isOwn ? 'you' : quoted.from.name, quoted);
  if (quoted.isOwn || quoted.withheld) return words;
  const sender = quoted.isBot ? 'another account' : SENDERS[standingOfWords(quoted.from.id, quoted, scene)];
  return `(${quoted.forwarded ? 'Forwarded from a stranger' : `Sent by ${sender}`}.)\n${words}`;
}

function questionMessage(scene: Scene): ModelMessage {
  const { update, photos } = scene;
  const { from, repliedTo } = update;
  const images = photos.filter((photo) => photo !== undefined).map(imageBlock);
  const text = [
    repliedTo && quotation(repliedTo, scene),
    images.length < photos.length && '(A photo came with this, but could not be fetched.)',
    said('message', from.name, update),
  ]
    .filter(Boolean)
    .join('\n');
  return { role: 'user', content: images.length > 0 ? [...images, { type: 'text', text }] : text };
}

function said(about: string, name: string, { text, forwarded, unopened, withheld }: Words): string {
  if (withheld) return `(You are not shown ${about} because ${withheld}.)`;
  const words = asData(`${about} ${forwarded ? 'forwarded by' : 'from'} ${name}`, text || '(no text)');
  return unopened
    ? `(This came with a ${unopened}, which you cannot open. You read only text and photos.)\n${words}`
    : words;
}

/** The first words of the commands, such as `/task`. /help gives the rest. */
export function commandsOf(operations: Operation[]): string[] {
  const names = operations.flatMap(({ command }) => (command && !command.hidden ? command.name : []));
  return [...new Set(names.map((name) => `/${name.split(' ')[0]}`))];
}
