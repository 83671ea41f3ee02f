import { ChartColumn } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/spend',
  title: 'Spend',
  icon: ChartColumn,
  order: 120,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
