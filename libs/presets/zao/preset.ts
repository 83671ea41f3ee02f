import { BOTS_PRESET } from '#bots';
import { Preset } from '#config';
import { CODING_PRESET } from '#features/coding';
import { CONCIERGE_PRESET } from '#features/concierge';
import { FARCASTER_PRESET } from '#features/farcaster';
import { FEEDS_PRESET } from '#features/feeds';
import { KNOWLEDGE_PRESET } from '#features/knowledge';
import { RESEARCH_PRESET } from '#features/research';

/** The ZAO's names, accounts and wording. */
export const ZAO_PRESET = new Preset()
  .with(BOTS_PRESET, { concierge: 'zoe' })
  .with(CONCIERGE_PRESET, { exampleTable: 'zao-stock/budget' })
  .with(RESEARCH_PRESET, { bot: 'research' })
  .with(FEEDS_PRESET, { mailLabel: 'zaoclaw_action' })
  .with(FARCASTER_PRESET, {
    signers: { zao: 'ZAO_OFFICIAL_SIGNER_UUID', wavewarz: 'WAVEWARZ_OFFICIAL_SIGNER_UUID' },
    defaultAccount: 'zao',
  })
  .with(CODING_PRESET, {
    agent: { name: 'ZAO Devz', email: 'devz@zao-fleet.invalid' },
    tag: '[DEVZ]',
    branchWord: 'devz',
  })
  .with(KNOWLEDGE_PRESET, {
    submittedVia: 'ZABAL Gamez',
    sourcePrefix: 'zabalgames',
    websiteList: 'zg:bonfire:pending',
    respectTokens: [
      { address: '0x34cE89baA7E4a4B00E17F7E4C0cb97105C216957', standard: 'erc20', decimals: 18 },
      { address: '0x9885CCeEf7E8371Bf8d6f2413723D25917E7445c', standard: 'erc1155', decimals: 0 },
    ],
  });
