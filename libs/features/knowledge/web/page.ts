import { Library } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/knowledge',
  title: 'Knowledge',
  icon: Library,
  order: 80,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
