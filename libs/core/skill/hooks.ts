import { Injectable } from '@nestjs/common';
import type { Finding } from '#config';
import type { Update } from '#conversations';
import { ToneCheck } from '#models';
import type { DraftToCheck, EvidenceQuery, ModelDraft, Objection, ToneQuestion } from './message-hooks.js';
import type { Skill } from './skill.js';
import { Skills } from './skills.js';

/** Runs one hook of every skill, in the catalog's order, so that its caller names no feature. */
@Injectable()
export class Hooks {
  private tone?: ToneCheck;

  constructor(private readonly skills: Skills) {}

  async vetInput(update: Update): Promise<Update> {
    let vetted = update;
    for (const skill of this.skills.catalog) vetted = (await skill.vetInput?.(vetted)) ?? vetted;
    return vetted;
  }

  checkUntrusted(text: string, where: { isFile: boolean }): string | undefined {
    return this.skills.catalog.map((skill) => skill.checkUntrusted?.(text, where)).find(Boolean);
  }

  /** The first objection ends the checks. */
  async checkDraft(draft: DraftToCheck): Promise<Objection | undefined> {
    for (const skill of this.skills.catalog) {
      const objection = await skill.checkDraft?.(draft);
      if (objection) return objection;
    }
    return undefined;
  }

  evidence(query: EvidenceQuery): Promise<string[]> {
    return this.gather((skill) => skill.evidence?.(query));
  }

  /** The tone check, with every skill's question in it. */
  get toneCheck(): ToneCheck {
    return (this.tone ??= new ToneCheck(this.toneQuestions));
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
