import { TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Empty } from '#portal/ui';

/** Keeps the navigation working when a page crashes, for example after an upgrade has replaced its script. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  override render() {
    if (!this.state.crashed) return this.props.children;
    return (
      <Empty icon={TriangleAlert} title="This page could not be shown">
        <a href={location.href}>Load it again</a>
      </Empty>
    );
  }
}
