-- CreateTable
CREATE TABLE "Cast" (
    "postId" UUID NOT NULL,
    "hash" TEXT,
    "failure" TEXT,
    "requestedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Cast_pkey" PRIMARY KEY ("postId")
);
