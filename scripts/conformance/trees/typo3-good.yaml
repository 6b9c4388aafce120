# A well-kept TYPO3 extension.
files:
  .gitignore: |
    .env
    composer.lock
    node_modules
    vendor
  .ddev/.gitignore: |
    db_snapshots
    import.yaml
    import-db
    sequelace.yaml
  .ddev/commands/web/install-v13: |
    echo installed
  .ddev/config.yaml: |
    type: typo3
    docroot: public
    php_version: "8.3"
    webserver_type: nginx-fpm
    database:
      type: mariadb
      version: "10.11"
    additional_hostnames: [shelf.invalid]
    composer_version: "2"
    nodejs_version: "22"
    xdebug_enabled: false
    timezone: UTC
    web_environment: [TYPO3_CONTEXT=Development]
    hooks: {}
  .github/dependabot.yml: |
    updates:
      - package-ecosystem: "composer"
      - package-ecosystem: "github-actions"
  .github/labeler.yml: |
    docs: [Documentation/**]
  .github/pull_request_template.md: |
    What changes?
  .github/workflows/ci.yml: |
    on:
      push:
        branches: [main]
    permissions:
      contents: read
    jobs:
      test:
        uses: netresearch/typo3-ci-workflows/.github/workflows/ci.yml@main
        strategy:
          fail-fast: false
        with:
          php-versions: '["8.3"]'
          typo3-versions: '["13.4"]'
          upload-coverage: true
      more:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/labeler@v5
          - run: composer ci:test:php:mutation
  .github/workflows/harness-verify.yml: |
    on: pull_request
  .github/workflows/release.yml: |
    on:
      workflow_dispatch:
      push:
        tags: ["v*"]
    permissions:
      id-token: write
      attestations: write
    jobs:
      release:
        uses: netresearch/typo3-ci-workflows/.github/workflows/release.yml@main
  .github/workflows/security.yml: |
    jobs:
      audit:
        uses: netresearch/.github/.github/workflows/security.yml@main
      scan:
        steps:
          - uses: github/codeql-action/analyze@v3
          - uses: ossf/scorecard-action@v2
          - uses: actions/dependency-review-action@v4
  .php-cs-fixer.dist.php: |
    <?php
    return ['@PER-CS:risky' => true, 'declare_strict_types' => true, 'header_comment' => false];
  Build/FunctionalTests.xml: |
    <testsuite name="functional"/>
  Build/UnitTests.xml: |
    <testsuite name="unit"/>
  Build/Scripts/runTests.sh: |
    #!/bin/sh
    NETWORK="shelf-${SUFFIX}"
    echo "$CONTAINER_BIN $PHP_VERSION $TYPO3_VERSION $SUITE"
  Build/phpstan-baseline.neon: |
    parameters:
      ignoreErrors: []
  Build/phpstan.neon: |
    includes:
      - ../vendor/netresearch/typo3-ci-workflows/phpstan.neon
    parameters:
      level: 10
      treatPhpDocTypesAsCertain: false
  Build/playwright.config.ts: |
    export default { projects: [{ name: "chromium" }, { name: "firefox" }] };
  Build/fractor/fractor.php: |
    <?php
    return [Typo3LevelSetList::UP_TO_TYPO3_14];
  Build/rector.php: |
    <?php
    return RectorConfig::configure()->withSets([
        Typo3LevelSetList::UP_TO_TYPO3_14, LevelSetList::UP_TO_PHP_83,
        SetList::DEAD_CODE, SetList::CODE_QUALITY,
    ]);
  CHANGELOG.md: |
    ## [Unreleased]
    ## [1.10.0]
    ## [1.9.0]
  Classes/Adapter/ScannerInterface.php: |
    <?php
    declare(strict_types=1);
    interface ScannerInterface {}
  Classes/Domain/Repository/BookRepository.php: |
    <?php
    $query->equals('shelfMark', $mark);
    $pool = GeneralUtility::makeInstance(ConnectionPool::class);
  Classes/Service/Loans.php: |
    <?php
    enum State {}
    final readonly class Loans
    {
        /**
         * @deprecated
         */
        public function lend(ScannerInterface $scanner, LoggerInterface $log) {}
        public const DAYS = 14;
        // @phpstan-ignore method.notFound
        public function known() { return $this->books->has('a'); }
    }
  Classes/ViewHelpers/CoverViewHelper.php: |
    <?php
    // @phpstan-ignore method.dynamicName
    function_exists('imagepng');
  Configuration/RTE/Shelf.yaml: |
    editor:
      config:
        toolbar: [bold]
  Configuration/Services.yaml: |
    services:
      _defaults:
        autowire: true
        autoconfigure: true
      Acme\Shelf\Adapter\ScannerInterface: ~
  Configuration/Sets/Shelf/config.yaml: |
    dependencies: [bk2k/bootstrap-package]
  Configuration/TCA/tx_shelf_book.php: |
    <?php
    return [
        'ctrl' => ['searchFields' => 'title', 'sortby' => 'sorting', 'default_sortby' => 'title'],
        'label' => 'LLL:EXT:shelf/Resources/Private/Language/locallang.xlf:book.title',
        'config' => ['foreign_table' => 'pages', 'default' => 0],
    ];
  Configuration/page.tsconfig: |
    RTE.default.preset = shelf
  Documentation/Index.rst: |
    =====
    Shelf
    =====

    .. toctree::
  Documentation/Usage/Index.rst: |
    Lend a book.
  Documentation/guides.xml: |
    <guides theme="typo3docs">
      <project version="1.10"/>
      <extension interlink-shortcode="acme/shelf"/>
    </guides>
  Makefile: |
    -include vendor/netresearch/typo3-ci-workflows/Makefile.include
    unit: ; $(RUNTESTS) -s unit
  README.md: |
    # Shelf, by Netresearch
    https://scorecard.dev.invalid https://bestpractices.dev.invalid https://slsa.dev.invalid
    https://codecov.io.invalid https://baseline.openssf.org.invalid https://img.shields.io.invalid/license
    https://mirror.invalid/github.com/acme/shelf/actions/workflows
    ## Installation
    See Documentation.
    ## License
    Netresearch DTT GmbH, https://netresearch.de.invalid
  Resources/Private/Language/locallang.xlf: |
    <trans-unit id="book.title"/>
  Resources/Private/Templates/Page/List.html: |
    <f:if condition="{books}">Netresearch DTT GmbH</f:if>
    <img src="https://netresearch.de.invalid/netresearch-logo.svg">
  Resources/Public/Css/shelf.css: |
    body { font-family: Raleway; color: var(--nr-text); }
  Resources/Public/Icons/Extension.svg: |
    <svg fill="#2F99A4"/>
  Resources/Public/Images/netresearch-logo.svg: |
    <svg/>
  Resources/Public/JavaScript/Ckeditor/shelf.js: |
    export class Shelf {}
  SECURITY.md: |
    ## Reporting
  Tests/Functional/ViewHelpers/CoverViewHelperTest.php: |
    <?php
    class CoverViewHelperTest extends FunctionalTestCase {}
  Tests/Unit/Service/LoansTest.php: |
    <?php
    declare(strict_types=1);
    #[AllowMockObjectsWithoutExpectations]
    class LoansTest extends UnitTestCase { protected function tearDown(): void {} }
  build/logs/junit.xml: |
    <testsuites/>
  captainhook.json: |
    {}
  codecov.yml: |
    coverage:
      status:
        patch:
          default:
            target: 80%
  composer.json: |
    {
      "name": "netresearch/shelf",
      "type": "typo3-cms-extension",
      "description": "Lends books",
      "license": "GPL-2.0-or-later",
      "homepage": "https://shelf.invalid",
      "authors": [{ "name": "Netresearch DTT GmbH" }],
      "support": { "issues": "https://shelf.invalid/issues", "source": "https://shelf.invalid/source" },
      "require": { "php": "^8.2 || ^8.3", "typo3/cms-core": "^13.4 || ^14.0" },
      "require-dev": {
        "captainhook/hook-installer": "^1",
        "friendsofphp/php-cs-fixer": "^3",
        "netresearch/typo3-ci-workflows": "*",
        "phpat/phpat": "^0.11"
      },
      "autoload": { "psr-4": { "Acme\\Shelf\\": "Classes/" } },
      "extra": {
        "typo3/cms": { "extension-key": "shelf" },
        "captainhook": { "config": "Build/captainhook.json" }
      },
      "scripts": {
        "ci:test:php:unit": "Build/Scripts/runTests.sh -s unit",
        "ci:test:php:functional": "phpunit",
        "ci:test:php:mutation": "infection",
        "fix:cs": "php-cs-fixer fix",
        "analyze": "phpstan",
        "refactor": "rector",
        "post-install-cmd": "captainhook install"
      }
    }
  config/sites/main/config.yaml: |
    dependencies: [acme/shelf]
  docker/setup.sh: |
    echo 'install imagemagick; set processor to ImageMagick; TRUNCATE TABLE sys_template'
  ext_emconf.php: |
    <?php
    $EM_CONF[$_EXTKEY] = [
        'title' => 'Shelf', 'description' => 'Lends books - by Netresearch', 'category' => 'plugin',
        'author_company' => 'Netresearch DTT GmbH', 'state' => 'stable', 'version' => '1.10.0',
        'constraints' => [],
    ];
  ext_localconf.php: |
    <?php
    $settings['RTE']['Presets']['shelf'] = 'ckeditor5';
    $hooks['processDatamapClass'][] = $hooks['processCmdmapClass'][] = Loans::class;
  infection-full.json5: |
    { "minMsi": 90 }
  infection.json5: |
    { "minMsi": 90, "minCoveredMsi": 100 }
  scripts/check-guides-xml-version-sync.sh: |
    set -euo pipefail
    guide=$(sed -n 's/.*<project version="\([^"]*\)".*/\1/p' Documentation/guides.xml)
    grep -qF "'version' => '$guide." ext_emconf.php
executable: [Build/Scripts/runTests.sh]
git:
  - [tag, -a, v1.9.0, -m, release]
  - [commit, -q, --allow-empty, -m, next]
  - [tag, -a, v1.10.0, -m, release]
  - [config, gpg.format, ssh]
