-- CreateEnum
CREATE TYPE "QuestionState" AS ENUM ('open', 'answered', 'dismissed');

-- CreateEnum
CREATE TYPE "AskingCause" AS ENUM ('escalated', 'unsupported', 'not_known', 'not_in_graph');

-- CreateTable
CREATE TABLE "Question" (
    "id" SERIAL NOT NULL,
    "likeness" TEXT,
    "onlyInChatId" INTEGER,
    "state" "QuestionState" NOT NULL DEFAULT 'open',
    "answer" TEXT,
    "answererId" TEXT,
    "answererName" TEXT,
    "entryId" INTEGER,
    "wasRestored" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Question_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Asking" (
    "turnId" UUID NOT NULL,
    "questionId" INTEGER NOT NULL,
    "bot" TEXT NOT NULL,
    "cause" "AskingCause" NOT NULL,
    "escalation" TEXT,
    "replyTo" TEXT,
    "quoted" TEXT,

    CONSTRAINT "Asking_pkey" PRIMARY KEY ("turnId")
);

-- CreateTable
CREATE TABLE "QuestionCard" (
    "postId" UUID NOT NULL,
    "questionId" INTEGER NOT NULL,
    "chatId" INTEGER NOT NULL,
    "readerId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "QuestionCard_pkey" PRIMARY KEY ("postId")
);

-- CreateIndex
CREATE INDEX "Question_likeness_idx" ON "Question"("likeness");

-- CreateIndex
CREATE INDEX "Question_state_id_idx" ON "Question"("state", "id");

-- CreateIndex
CREATE INDEX "Asking_questionId_idx" ON "Asking"("questionId");

-- CreateIndex
CREATE INDEX "QuestionCard_questionId_idx" ON "QuestionCard"("questionId");

-- CreateIndex
CREATE INDEX "QuestionCard_readerId_createdAt_idx" ON "QuestionCard"("readerId", "createdAt");

-- AddForeignKey
ALTER TABLE "Asking" ADD CONSTRAINT "Asking_questionId_fkey" FOREIGN KEY ("questionId") REFERENCES "Question"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "QuestionCard" ADD CONSTRAINT "QuestionCard_questionId_fkey" FOREIGN KEY ("questionId") REFERENCES "Question"("id") ON DELETE CASCADE ON UPDATE CASCADE;
