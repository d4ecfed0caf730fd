#!/usr/bin/env bash
# Makes the git repository that every editor is tried on, in the new folder $1.
set -euo pipefail
mkdir "$1"
cd "$1"

put() {
	mkdir -p "$(dirname "$1")"
	cat >"$1"
}

put src/auth/session.ts <<'END'
import { randomBytes } from "node:crypto";
import { store } from "./sessionStore";

const LIFETIME_MS = 30 * 60 * 1000;

export function createSession(userId: string) {
  const token = randomBytes(32).toString("hex");
  store.set(token, { userId, ends: Date.now() + LIFETIME_MS });
  return token;
}

export function revokeSession(token: string) {
  store.delete(token);
}
END
put src/auth/sessionStore.ts <<<'export const store = new Map<string, { userId: string; ends: number }>();'
put src/auth/password.ts <<<'export const MIN_LENGTH = 12;'
put src/api/middleware/requireSession.ts <<<'export function requireSession() {}'
put src/api/routes/checkout.ts <<<'export function checkout() {}'
put src/billing/invoice.ts <<<'export function totalOf(lines: number[]) {}'
put src/billing/retry.ts <<'END'
// A declined card is tried again after an exponential backoff.
export const delays = [1, 2, 4, 8];
END
put src/users/userService.ts <<<'export function findUser(email: string) {}'
put test/auth/session.test.ts <<<'import "../../src/auth/session";'
put db/0007_add_sessions.sql <<<'create table sessions (token text primary key);'
put db/.gitkeep </dev/null
put docs/session-lifetime.md <<<'# How long a session lasts'
put 'docs/Release Plan.md' <<<'# Release plan'
put 'team notes/on call.md' <<<'# On call'
put README.md <<<'# Storefront'
put package.json <<<'{ "name": "storefront", "dependencies": { "postage": "1" } }'
put prompt.md </dev/null

# Each editor's markup, in one name.
# shellcheck disable=SC2016
put 'docs/odd $(zap) %#<CR> "q" [a](b).md' <<<'# Odd'

# Hundreds of matches for "invoice", whose ranking is not their alphabetical order.
mkdir test/fixtures
for n in {1..20}; do echo '{}' >"test/fixtures/invoice-$n.json"; done
for n in {1..300}; do echo '{}' >"test/fixtures/draft-invoice-$n.json"; done

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init --quiet --initial-branch main
git add --all
git -c user.name=test -c user.email=test@example.com commit --quiet --message 'Start the storefront'

put node_modules/postage/package.json <<<'{ "version": "1.2.0" }'
put 'node_modules/postage/lib/rate table.js' <<<'// A parcel is franked by its weight.'
echo node_modules >>.git/info/exclude
