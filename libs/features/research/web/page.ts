import { BookOpen } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/research',
  title: 'Research',
  icon: BookOpen,
  order: 110,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
