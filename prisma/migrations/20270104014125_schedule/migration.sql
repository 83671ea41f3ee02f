-- CreateTable
CREATE TABLE "ScheduledPost" (
    "bot" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "slot" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,
    "content" JSONB NOT NULL,
    "chatId" INTEGER,
    "topic" INTEGER NOT NULL DEFAULT 0,
    "approved" BOOLEAN NOT NULL DEFAULT false,
    "cast" BOOLEAN NOT NULL DEFAULT false,
    "postId" UUID,

    CONSTRAINT "ScheduledPost_pkey" PRIMARY KEY ("bot","subject","slot")
);

-- CreateIndex
CREATE INDEX "ScheduledPost_postId_at_idx" ON "ScheduledPost"("postId", "at");
