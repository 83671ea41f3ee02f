import { MessageCircleQuestion } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/questions',
  title: 'Questions',
  icon: MessageCircleQuestion,
  order: 25,
  View: lazy(() => import('./view')),
  count: 'questions',
} satisfies PageEntry;
