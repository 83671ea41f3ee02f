import { Table2 } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/records',
  title: 'Records',
  icon: Table2,
  order: 60,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
