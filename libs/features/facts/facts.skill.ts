import { Injectable } from '@nestjs/common';
import { Settings } from '#config';
import { asData } from '#models';
import type { DraftToCheck, Objection, Skill } from '#skill';
import { clip } from '#text';
import { checkFacts, type Doubt } from './check.js';
import { fallbackReply } from './fallback.js';
import { valuesInProse } from './values/read-values.js';

/** A name such as vitalik.eth, or the file Token.sol, is left to the judge. */
const NAMED_WALLET = /\.(?:eth|sol)$/i;
const STATE_ONLY_FACTS = 'State only values that are on record. If the one asked for is not, say that you do not know.';

/** Stops amounts, dates, times, addresses and links that no evidence supports. It calls no model. */
@Injectable()
export class FactsSkill implements Skill {
  readonly name = 'facts';
  readonly host = 'guardrail';
  readonly operations = [];

  constructor(private readonly settings: Settings) {}

  /** A report may name a contract's address, so a file may hold a wallet. */
  checkUntrusted(text: string, { isFile }: { isFile: boolean }): string | undefined {
    const hasWallet =
      !isFile && valuesInProse(text, 'UTC').some((value) => value.kind === 'wallet' && !NAMED_WALLET.test(value.text));
    return hasWallet ? 'it gives a wallet address' : undefined;
  }

  async checkDraft(draft: DraftToCheck): Promise<Objection | undefined> {
    const doubt = await this.doubtIn(draft);
    if (!doubt) return undefined;
    const values = clip([...new Set(doubt.unsupported.map(({ text }) => text))].join(', '), 300);
    const onRecord = doubt.truths.length > 0 ? [asData('what is on record', doubt.truths.join('\n'))] : [];
    return {
      reason: `nothing on record supports ${values}`,
      advice: [...onRecord, STATE_ONLY_FACTS].join('\n'),
      fallback: { verdict: 'unsupported', content: fallbackReply(doubt, draft.context) },
    };
  }

  /** Evidence is looked up only for a reply that is in doubt, so a sound one costs no query. */
  private async doubtIn(draft: DraftToCheck): Promise<Doubt | undefined> {
    const { text, generation } = draft;
    const check = (evidence: string[]) =>
      checkFacts(text, { ...generation, evidence, heard: () => draft.membersWords(), zone: this.settings.zone });
    const doubt = check(draft.evidence);
    return doubt && generation.askerId !== undefined ? check(await draft.lookUpEvidence()) : doubt;
  }
}
