import { PresetSection } from '#config';

export const CONCIERGE_PRESET = new PresetSection({
  /** Shows the model how a table is named. */
  exampleTable: 'helper/tasks',
});
