import { Lightbulb } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/insights',
  title: 'Insights',
  icon: Lightbulb,
  order: 90,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
