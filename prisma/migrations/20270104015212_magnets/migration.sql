-- CreateTable
CREATE TABLE "DesignSession" (
    "bot" TEXT NOT NULL,
    "chatId" INTEGER NOT NULL,
    "topic" INTEGER NOT NULL,
    "endsAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "DesignSession_pkey" PRIMARY KEY ("bot","chatId","topic")
);
