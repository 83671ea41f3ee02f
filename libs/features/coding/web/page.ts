import { GitPullRequest } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/tasks',
  title: 'Coding tasks',
  icon: GitPullRequest,
  order: 70,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
