-- CreateTable
CREATE TABLE "CalendarEvent" (
    "key" TEXT NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "allDay" BOOLEAN NOT NULL,
    "summary" TEXT NOT NULL,
    "location" TEXT NOT NULL,

    CONSTRAINT "CalendarEvent_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "CalendarEvent_start_idx" ON "CalendarEvent"("start");
