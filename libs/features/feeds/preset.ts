import { PresetSection } from '#config';

export const FEEDS_PRESET = new PresetSection({
  /** The default of MAIL_LABEL. */
  mailLabel: 'fleet',
});
