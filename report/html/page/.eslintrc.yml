root: true
extends: eslint:recommended
env: {browser: true, es6: true}
parserOptions: {ecmaVersion: 2020}
rules:
  # The scripts share one scope, which only the type checker sees whole.
  no-undef: off
  no-unused-vars: [error, {vars: local}]
  complexity: [error, 16]
  eqeqeq: error
  indent: [error, 2]
  max-len: [error, 130]
  no-eval: error
  no-implied-eval: error
  no-restricted-properties: [error, {property: innerHTML}, {property: outerHTML}, {property: insertAdjacentHTML}]
  no-shadow: error
  no-var: error
  prefer-const: [error, {destructuring: all}]
  quotes: [error, double]
  semi: error
