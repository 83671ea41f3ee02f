import { PresetSection } from '#config';

export const FARCASTER_PRESET = new PresetSection<{
  /** For each account, the name of the setting that holds its signer. */
  signers: Record<string, `${string}_SIGNER_UUID`>;
  /** For a bot that names no account. */
  defaultAccount: string;
}>({ signers: { main: 'FARCASTER_SIGNER_UUID' }, defaultAccount: 'main' });
