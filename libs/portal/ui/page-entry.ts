import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Output } from '../api';

/** What a feature's `web/page.ts` exports by default. The portal finds these files when it is built. */
export interface PageEntry {
  /** The page also gets every path below this one. */
  path: string;
  title: string;
  icon: LucideIcon;
  /** Its place in the navigation, lowest first. */
  order: number;
  View: ComponentType;
  /** Which count of things waiting for the owner is shown beside the title. */
  count?: keyof Output<'GET summary'>['waiting'];
}
