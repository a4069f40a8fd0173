/** What ordinary builds download from. Every workspace may reach these, on ports 80 and 443. */
export const USUAL_HOSTS = Object.values({
  javascript: `registry.npmjs.org registry.npmjs.com registry.yarnpkg.com repo.yarnpkg.com
    classic.yarnpkg.com jsr.io npm.jsr.io deno.land dl.deno.land esm.sh npm.pkg.github.com
    nodejs.org www.nodejs.org unofficial-builds.nodejs.org get.pnpm.io bun.sh
    unpkg.com cdn.jsdelivr.net cdnjs.cloudflare.com`,
  installedWithPackages: `cdn.playwright.dev playwright.download.prss.microsoft.com
    playwright.azureedge.net download.cypress.io cdn.cypress.io binaries.prisma.sh
    fastdl.mongodb.org downloads.sentry-cdn.com artifacts.electronjs.org www.electronjs.org
    fonts.googleapis.com fonts.gstatic.com googlechromelabs.github.io`,
  python: `pypi.org pypi.python.org files.pythonhosted.org www.python.org bootstrap.pypa.io
    astral.sh releases.astral.sh install.python-poetry.org download.pytorch.org
    conda.anaconda.org repo.anaconda.com`,
  rust: 'crates.io index.crates.io static.crates.io static.rust-lang.org sh.rustup.rs',
  go: `proxy.golang.org sum.golang.org go.dev golang.org google.golang.org gopkg.in dl.google.com`,
  // Go's proxy sends large modules there, and Chrome for Testing and Dart live there.
  google: 'storage.googleapis.com',
  java: `repo.maven.apache.org repo1.maven.org central.sonatype.com maven.google.com
    maven.pkg.github.com jitpack.io services.gradle.org downloads.gradle.org plugins.gradle.org
    plugins-artifacts.gradle.org api.foojay.io api.adoptium.net repo.clojars.org repo.scala-sbt.org`,
  ruby: 'rubygems.org index.rubygems.org cache.ruby-lang.org',
  php: 'packagist.org repo.packagist.org getcomposer.org',
  dotnet: 'api.nuget.org globalcdn.nuget.org builds.dotnet.microsoft.com',
  others: `repo.hex.pm builds.hex.pm pub.dev hackage.haskell.org cdn.cocoapods.org
    download.swift.org cran.r-project.org cloud.r-project.org www.cpan.org cpan.metacpan.org
    ziglang.org center2.conan.io registry.terraform.io releases.hashicorp.com
    mise.jdx.dev mise-versions.jdx.dev`,
  forges: `github.com api.github.com codeload.github.com raw.githubusercontent.com
    objects.githubusercontent.com release-assets.githubusercontent.com
    github-cloud.githubusercontent.com pkg-npm.githubusercontent.com
    gitlab.com bitbucket.org codeberg.org git.sr.ht`,
}).flatMap((hosts) => hosts.split(/\s+/));

/** Chromium and build tools call these by themselves, and work without them. They are refused quietly. */
export const BACKGROUND_HOST =
  /^(telemetry\.|(clients\d|accounts|www|mtalk|android\.clients)\.google\.com$|[\w-]+-pa\.(clients6\.google|googleapis)\.com$|(update|safebrowsing|content-autofill)\.googleapis\.com$|redirector\.gvt1\.com$|scarf\.sh$)/;
