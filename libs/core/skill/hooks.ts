import { Injectable } from '@nestjs/common';
import type { Finding } from '#config';
import type { Update } from '#conversations';
import { JudgePrompt } from '#models';
import type {
  DraftCheck,
  DraftToCheck,
  EvidenceQuery,
  FoundPassage,
  ModelDraft,
  OpenQuestion,
  SearchQuery,
  ToneQuestion,
  UnsupportedReply,
} from './message-hooks.js';
import type { Skill } from './skill.js';
import { Skills } from './skills.js';

/** Runs one hook of every skill, in the catalog's order, so that its caller names no feature. */
@Injectable()
export class Hooks {
  private prompt?: JudgePrompt;

  constructor(private readonly skills: Skills) {}

  async vetInput(update: Update): Promise<Update> {
    let vetted = update;
    for (const skill of this.skills.catalog) vetted = (await skill.vetInput?.(vetted)) ?? vetted;
    return vetted;
  }

  search(query: SearchQuery): Promise<FoundPassage[]> {
    return this.gather((skill) => skill.search?.(query));
  }

  checkUntrusted(text: string, where: { isFile: boolean }): string | undefined {
    return this.skills.catalog.map((skill) => skill.checkUntrusted?.(text, where)).find(Boolean);
  }

  /** Each skill gets the text as the one before it left it. */
  checkDraft(draft: DraftToCheck): DraftCheck {
    let all: DraftCheck = { text: draft.content.text, stopped: [], doubted: [] };
    for (const skill of this.skills.catalog) {
      const check = skill.checkDraft?.({ ...draft, content: { ...draft.content, text: all.text } });
      if (!check) continue;
      const [stopped, doubted] = [all.stopped.concat(check.stopped), all.doubted.concat(check.doubted)];
      all = { text: check.text, stopped, doubted, topic: all.topic ?? check.topic };
    }
    return all;
  }

  /** True if a skill has passed the question on to a person. */
  async onUnsupported(reply: UnsupportedReply): Promise<boolean> {
    return (await this.gather((skill) => skill.onUnsupported?.(reply).then((isKept) => [isKept]))).includes(true);
  }

  /** True if a skill has passed the question on to a person. */
  async onUnanswered(question: OpenQuestion): Promise<boolean> {
    return (await this.gather((skill) => skill.onUnanswered?.(question).then((isKept) => [isKept]))).includes(true);
  }

  evidence(query: EvidenceQuery): Promise<string[]> {
    return this.gather((skill) => skill.evidence?.(query));
  }

  /** The judge's prompt, with every skill's question in it. */
  get judgePrompt(): JudgePrompt {
    return (this.prompt ??= new JudgePrompt(this.toneQuestions));
  }

  /** Gives each tone question its own fields of the verdict. */
  async onToneVerdict(verdict: unknown, draft: ModelDraft): Promise<void> {
    for (const question of this.toneQuestions) await question.onAnswer(question.answer.parse(verdict), draft);
  }

  doctor(): Promise<Finding[]> {
    return this.gather((skill) => skill.doctor?.());
  }

  async waiting(): Promise<Record<string, number>> {
    return Object.fromEntries(await this.gather((skill) => skill.waiting?.().then(Object.entries<number>)));
  }

  concerns(): Promise<string[]> {
    return this.gather((skill) => skill.concerns?.());
  }

  /** A paragraph for each skill that has something to say. */
  brief(): Promise<string[][]> {
    return this.gather((skill) => skill.brief?.().then((lines) => (lines.length > 0 ? [lines] : [])));
  }

  private get toneQuestions(): ToneQuestion[] {
    return this.skills.catalog.flatMap((skill) => skill.toneQuestion ?? []);
  }

  private async gather<Item>(ask: (skill: Skill) => Promise<Item[]> | undefined): Promise<Item[]> {
    return (await Promise.all(this.skills.catalog.flatMap((skill) => ask(skill) ?? []))).flat();
  }
}
