import { Injectable } from '@nestjs/common';
import type { DraftCheck, DraftToCheck, Skill } from '#skill';
import { checkValues } from './check.js';
import { spelledOut } from './spelled-out.js';
import { valuesInProse } from './values/read-values.js';

/** A name such as vitalik.eth, or the file Token.sol, is left to the judge. */
const NAMED_WALLET = /\.(?:eth|sol)$/i;

/** Stops wallets, phone numbers, email addresses and links that no source gives. It calls no model. */
@Injectable()
export class FactsSkill implements Skill {
  readonly name = 'facts';
  readonly host = 'guardrail';
  readonly operations = [];

  /** A report may name a contract's address, so a file may hold a wallet. */
  checkUntrusted(text: string, { isFile }: { isFile: boolean }): string | undefined {
    const hasWallet =
      !isFile &&
      valuesInProse(spelledOut(text), 'UTC').some((value) => value.kind === 'wallet' && !NAMED_WALLET.test(value.text));
    return hasWallet ? 'it gives a wallet address' : undefined;
  }

  checkDraft(draft: DraftToCheck): DraftCheck {
    return checkValues(draft);
  }
}
