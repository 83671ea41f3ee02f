import { Activity } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/turns',
  title: 'Activity',
  icon: Activity,
  order: 30,
  View: lazy(() => import('./view')),
  count: 'failedWork',
} satisfies PageEntry;
