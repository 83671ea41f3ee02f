import { Injectable } from '@nestjs/common';
import { Bus, Jobs } from '#bus';
import { Settings } from '#config';
import { Db } from '#db';
import { editFailure, postIn, Posts, updatePost } from '#posts';
import { clip } from '#text';
import { Clock } from '#time';

/** Tells the owner of a recurring job that failed, and marks a post whose edit was set aside. */
@Injectable()
export class FailureReports {
  constructor(
    db: Db,
    settings: Settings,
    posts: Posts,
    bus: Bus,
    jobs: Jobs,
    private readonly clock: Clock,
  ) {
    jobs.onMissedRun((job, error) => {
      const text = `The recurring job ${job} failed, and runs again at its next time: ${clip(error, 300)}`;
      return posts.alert(db, `job:${job}:${this.clock.today(settings.zone)}`, { text });
    });
    bus.onSetAside(({ message, error }) => {
      const post = postIn(message);
      return post?.edit ? [updatePost(post.id, { reason: editFailure(error) })] : [];
    });
  }
}
