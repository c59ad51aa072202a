#include "base/redaction.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(char *redacted, const char *wanted) {
  assert_string_equal(redacted, wanted);
  free(redacted);
}

TEST(secret_names_are_told_from_ordinary_ones) {
  static const char *const secret[] = {
      "--password",  "-passwd",       "--db-pass",      "--api-key",
      "--apiKey",    "--hf_token",    "--authToken",    "--key",
      "--auth",      "PGPASSWORD",    "MYSQL_PWD",      "SECRET_KEY_BASE",
      "-DLICENCE",   "-DTOKEN",       "-DKEY",          "-Ddb.password",
      "--token2",    "WANDB_API_KEY", "--secrets",      "--OAuth",
      "--cookie",    "--credentials", "GITHUB_PAT",     "AWS_ACCESS_KEY_ID",
      "model.token", "--passphrase",  "API_KEY_OPENAI", "--api-key-prod",
      "--api-keys"};
  static const char *const ordinary[] = {
      "--max-tokens",       "--tokenizer",   "--token-budget", "--eos_token",
      "--key-size",         "--keys",        "--monkey",       "--sort-key",
      "--password-file",    "--no-password", "--passes",       "--bypass",
      "--author",           "-DKEY_BITS",    "PATH",           "--signal",
      "--pattern",          "--max-token",   "--dim-key",      "-DNUM_PASS",
      "-DMAX_PASSWORD_LEN", "--render-pass", "--label_key",    "--password-stdin"};
  char text[128];
  for (size_t at = 0; at < COUNT_OF(secret) + COUNT_OF(ordinary); at++) {
    const char *name = at < COUNT_OF(secret) ? secret[at] : ordinary[at - COUNT_OF(secret)];
    snprintf(text, sizeof text, "%s=512", name);
    char *redacted = redact_argument(NULL, text);
    snprintf(text, sizeof text, "%s=%s", name, at < COUNT_OF(secret) ? REDACTED : "512");
    expect(redacted, text);
    expect(redact_argument(name, "512"), at < COUNT_OF(secret) && *name == '-' ? REDACTED : "512");
  }
}

TEST(arguments_lose_their_values_only) {
  static const char *const cases[][3] = {
      {"--password", "two words", REDACTED},
      {"--password", "-starts-with-a-dash", REDACTED},
      {"--use-token", "--verbose", "--verbose"},
      {"-pass", "2", "2"},
      {"run", "/password:two words", "/password:" REDACTED},
      {"run", "/password=two words", "/password=" REDACTED},
      {"run", "-Token:abc", "-Token:" REDACTED},
      {"/Password", "abc", REDACTED},
      {"/c", "app /key:abc /pw xyz /n:3", "app /key:" REDACTED " /pw " REDACTED " /n:3"},
      {"/c", "set API_TOKEN=abc&& solver", "set API_TOKEN=" REDACTED "&& solver"},
      {"-c", "export KEY=a&&b; solver", "export KEY=" REDACTED "; solver"},
      {"/run/secrets/key", "data", "data"},
      {"--token=x", "next", "next"},
      {"run", "--password=two words", "--password=" REDACTED},
      {"run", "--set=db.password=x", "--set=db.password=" REDACTED},
      {"-H", "Authorization: Bearer abc", "Authorization: " REDACTED},
      {"-ec", "TOKEN=abc ./app --key k -n 3", "TOKEN=" REDACTED " ./app --key " REDACTED " -n 3"},
      {"run", "{\"user\": \"bob\", \"token\": \"a b\"}",
       "{\"user\": \"bob\", \"token\": \"" REDACTED "\"}"},
      {"run", "postgres://bob:p@s/s@host/db", "postgres://bob:" REDACTED "@host/db"},
      {"run", "--db=redis://:1234@host:6379", "--db=redis://:" REDACTED "@host:6379"},
      {"run", "https://ghp_abc@host/a/b", "https://" REDACTED "@host/a/b"},
      {"run", "https://host/a?n=1&sig=abc&m=2", "https://host/a?n=1&sig=" REDACTED "&m=2"},
      {"run", "DB_PASSWORD = abc", "DB_PASSWORD = " REDACTED},
      {"run", "{'password': 'a b', 'n': 1}", "{'password': '" REDACTED "', 'n': 1}"},
      {"-c", "password = 'abc'; key = at", "password = '" REDACTED "'; key = at"},
      {"run", "bob:abc@host", "bob:" REDACTED "@host"},
      {"--user", "bob:a b", "bob:" REDACTED},
      {"-c", "curl -u 'bob:a b' host", "curl -u 'bob:" REDACTED "' host"},
      {"--user", "1000:1000", "1000:1000"},
      {"run", "image:tag@sha256:abc", "image:tag@sha256:abc"},
      {"run", "--use_auth_token=True", "--use_auth_token=True"},
      {"run", "ssh://git@host:22/a", "ssh://git@host:22/a"},
      {"run", "http://host:8080/a@b", "http://host:8080/a@b"},
  };
  for (size_t at = 0; at < COUNT_OF(cases); at++)
    expect(redact_argument(cases[at][0], cases[at][1]), cases[at][2]);
}

TEST(texts_keep_their_quotes) {
  static const char *const cases[][2] = {
      {"-DN=4 -D API_KEY=abc -O2", "-DN=4 -D API_KEY=" REDACTED " -O2"},
      {"-DTOKEN=\"a b\" -w", "-DTOKEN=\"" REDACTED "\" -w"},
      {"-DTOKEN=\\\"a b\\\" -w", "-DTOKEN=\\\"" REDACTED "\\\" -w"},
      {"`app '--key=a b' x`.", "`app '--key=" REDACTED "' x`."},
      {"`app --key abc`.", "`app --key " REDACTED "`."},
      {"app --key 'it'\\''s mine' x", "app --key " REDACTED " x"},
      {"app --key a\\ b c", "app --key " REDACTED " c"},
      {"-DKEY=uint -DTOKEN= -w", "-DKEY=uint -DTOKEN= -w"},
      {"-DUSE_KEY=1 --key=", "-DUSE_KEY=1 --key="},
  };
  for (size_t at = 0; at < COUNT_OF(cases); at++) {
    expect(redact_text(cases[at][0]), cases[at][1]);
    expect(redact_text(cases[at][1]), cases[at][1]);
  }
  expect(redact_log("undeclared 'abc123' near N", "-DN=abc -DKEY=abc123"),
         "undeclared '" REDACTED "' near N");
}

TEST(a_secret_goes_whatever_surrounds_it) {
  static const char *const others[] = {"app", "-n", "3",       "--size=4", "a=b",
                                       "--",  "-",  "'a b c'", "x://y/z",  "--max-tokens"};
  static const char *const forms[] = {
      "--token %s",           "--api-key=%s",    "PASSWORD='x %s'", "a://b:%s@c/d", "'--key=%s z'",
      "a://b/c?d=e&token=%s", "-DSECRET=\"%s\"", "b:%s@c",          "--user b:%s",  "--key x\\ %s"};
  for (int round = 0; round < 5000; round++) {
    char text[512] = "";
    char *out = text;
    for (uint64_t words = 1 + random_below(8); words; words--) {
      const char *form = forms[random_below(COUNT_OF(forms))];
      const char *place = strstr(form, "%s");
      if (random_below(2))
        out += sprintf(out, "%.*shunter2%s ", (int)(place - form), form, place + 2);
      else
        out += sprintf(out, "%s ", others[random_below(COUNT_OF(others))]);
    }
    char *redacted = redact_text(text);
    assert_null(strstr(redacted, "hunter"));
    expect(redact_text(redacted), redacted);
    if (!strstr(text, "hunter"))
      assert_string_equal(redacted, text);
    free(redacted);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(secret_names_are_told_from_ordinary_ones),
      cmocka_unit_test(arguments_lose_their_values_only),
      cmocka_unit_test(texts_keep_their_quotes),
      cmocka_unit_test(a_secret_goes_whatever_surrounds_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
