import { Body, Controller, Delete, Get, Header, HttpCode, Post, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { Settings } from '#config';
import { PortalKeys, SESSION_MS } from '#features/sign-in';
import { COOKIE, csrfTokenOf, AdminAuth } from './auth.js';

const SignIn = z.object({ code: z.string() }).catch({ code: '' });

interface Session {
  csrf: string;
  timeZone: string;
}

@Controller('api/session')
export class SessionController {
  constructor(
    private readonly auth: AdminAuth,
    private readonly keys: PortalKeys,
    private readonly settings: Settings,
  ) {}

  @Post()
  @HttpCode(200)
  async signIn(
    @Body() body: unknown,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<Session> {
    const advice = 'That link has expired or been used. Send /portal to one of your bots for a new one.';
    const key = await this.auth.throttle.attempt(request, advice, () => this.keys.redeem(SignIn.parse(body).code));
    response.cookie(COOKIE, key, { httpOnly: true, sameSite: 'strict', secure: request.secure, maxAge: SESSION_MS });
    return this.describe(key);
  }

  @Get()
  @Header('cache-control', 'no-store')
  async current(@Req() request: Request): Promise<Session> {
    return this.describe(await this.auth.session(request));
  }

  @Delete()
  async signOut(@Req() request: Request, @Res({ passthrough: true }) response: Response): Promise<object> {
    await this.auth.admit(request);
    await this.keys.revoke(await this.auth.session(request));
    response.clearCookie(COOKIE);
    return {};
  }

  private describe(key: string): Session {
    return { csrf: csrfTokenOf(key), timeZone: this.settings.zone };
  }
}
