import { PresetSection } from '#config';

export const RESEARCH_PRESET = new PresetSection<{
  /** The bot that pays for research that nobody asked for, and whose operators may start a run through any bot. */
  bot?: string;
}>({});
