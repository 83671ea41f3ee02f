-- CreateTable
CREATE TABLE "EvalCase" (
    "id" SERIAL NOT NULL,
    "bot" TEXT NOT NULL,
    "turnId" UUID NOT NULL,
    "userId" TEXT NOT NULL,
    "content" JSONB NOT NULL,

    CONSTRAINT "EvalCase_pkey" PRIMARY KEY ("id")
);
