import { Injectable } from '@nestjs/common';
import { type BotContext, isPrivateChat, type Role, teamChatIds } from '#bots';
import { guardFromErasure } from '#conversations';
import { type Basis, type Candidate, Db, type Tx } from '#db';
import { defineToneQuestion } from '#skill';
import { ASKER, type Lesson, LESSON_QUESTION } from './lesson.js';
import { sensitiveMatterIn } from './sensitive.js';
import { oneLine } from './settings.js';
import { countShared, termsOf } from './terms.js';

const LONGEST_LESSON = 300;
const MOST_TAGS = 5;
const OWN_WORDS = 1 / 2;
/** Names, numbers and addresses, which are what someone would try to plant in a lesson. */
const PARTICULARS = /(?<!^)\b\p{Lu}\p{L}+|\S*(?:\d|@|\p{L}\.\p{L})\S*/gu;
const TEAM: Role[] = ['editor', 'operator', 'steward'];

/** Who said it, to whom and where. */
export type Speaker = Pick<BotContext, 'bot' | 'chat' | 'roles'>;

function basisOf(roles: Speaker['roles']): Basis {
  return roles.has('owner') ? 'owner' : TEAM.some((role) => roles.has(role)) ? 'team' : 'members';
}

export function cleanTags(tags: string[]): string[] {
  return [...new Set(tags.map((tag) => oneLine(tag).toLowerCase().replaceAll(' ', '_')).filter(Boolean))];
}

/**
 * A speaker's role makes a lesson trusted only if it is in their own words. The model that wrote the lesson also saw
 * the draft, which other people's earlier messages may have influenced.
 */
function isInOwnWords(lesson: string, said: string): boolean {
  const own = termsOf(said);
  const terms = termsOf(lesson.replaceAll(ASKER, ''));
  const particulars = termsOf(lesson.match(PARTICULARS)?.join(' ') ?? '');
  return countShared(terms, own) >= terms.size * OWN_WORDS && countShared(particulars, own) === particulars.size;
}

@Injectable()
export class Candidates {
  constructor(private readonly db: Db) {}

  readonly toneQuestion = defineToneQuestion({
    ...LESSON_QUESTION,
    onAnswer: async (lesson, { turnId, context, generation }) => {
      if (turnId && generation.teaches) await this.notice(turnId, context, generation.question, lesson);
    },
  });

  /**
   * Stores the lesson that the tone check found in a member's message, unless it is personal, sensitive or too long.
   */
  async notice(turnId: string, speaker: Speaker, said: string, lesson: Lesson): Promise<void> {
    const text = oneLine(lesson.lesson ?? '');
    const tags = cleanTags(lesson.tags ?? []).filter((tag) => tag.length <= 60);
    if (!text || text.length > LONGEST_LESSON || lesson.personal) return;
    if (sensitiveMatterIn([text, said, ...tags].join('\n'))) return;
    const source = isInOwnWords(text, said) ? speaker : { ...speaker, roles: new Set<Role>() };
    await this.store(this.db, turnId, source, { text, tags: tags.slice(0, MOST_TAGS), explicit: false });
  }

  /**
   * The candidates that belong to no insight yet. First marks as private those from groups that have since become a
   * team's.
   */
  async waiting(): Promise<Candidate[]> {
    await this.db.candidate.updateMany({
      where: { insightId: null, private: false, explicit: false, chatId: { in: await teamChatIds(this.db) } },
      data: { private: true },
    });
    return this.db.candidate.findMany({ where: { insightId: null } });
  }

  /** Stores at most one candidate for a turn, and none if the turn has been erased in the meantime. */
  async store(
    within: Tx,
    turnId: string,
    { bot, chat, roles }: Speaker,
    lesson: { text: string; tags: string[]; explicit: boolean },
  ): Promise<void> {
    await this.db.transact(async (tx) => {
      const turn = await guardFromErasure(tx, turnId);
      if (!turn) return;
      const { userId, userName, chatId } = turn;
      const text = lesson.explicit ? lesson.text : lesson.text.replaceAll(ASKER, () => userName);
      const source = { userId, chatId, bot: bot.name, basis: basisOf(roles), private: isPrivateChat(chat) };
      await tx.candidate.createMany({ data: { ...lesson, ...source, id: turnId, text }, skipDuplicates: true });
    }, within);
  }
}
