import { PresetSection } from '#config';

export interface RespectToken {
  /** On Optimism. Of an ERC-1155 contract, the token with id 0 is read. */
  address: string;
  standard: 'erc20' | 'erc1155';
  decimals: number;
}

export const KNOWLEDGE_PRESET = new PresetSection<{
  /** Completes "Submitted by Ada via …" in the graph. */
  submittedVia: string;
  /** Starts the name of an episode's source, as in `<sourcePrefix>-web`. */
  sourcePrefix: string;
  /** The key of the Upstash list that the community's website adds contributions to. */
  websiteList: string;
  /** An author's Respect is the sum of their balances of these. */
  respectTokens: RespectToken[];
}>({ submittedVia: 'the fleet', sourcePrefix: 'fleet', websiteList: 'contributions:pending', respectTokens: [] });
