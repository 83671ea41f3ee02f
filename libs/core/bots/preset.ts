import { PresetSection } from '#config';

export const BOTS_PRESET = new PresetSection({
  /** The owner's own bot, which is the first choice to speak for the fleet. */
  concierge: 'concierge',
});
