import { Stamp } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/approvals',
  title: 'Approvals',
  icon: Stamp,
  order: 20,
  View: lazy(() => import('./view')),
  count: 'approvals',
} satisfies PageEntry;
