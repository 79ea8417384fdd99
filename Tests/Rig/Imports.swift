// Every file of the tests sees these modules. A file that needs a plug-in's internals imports it with `@testable`.
@_exported import Testing
@_exported import TocsinCryptography
@_exported import TocsinDatabase
@_exported import TocsinDelivery
@_exported import TocsinFeatureKit
@_exported import TocsinFiles
@_exported import TocsinFormats
@_exported import TocsinGeo
@_exported import TocsinMockProviders
@_exported import TocsinModel
@_exported import TocsinNetworking
@_exported import TocsinOutbound
@_exported import TocsinProviderKit
@_exported import TocsinServing
@_exported import TocsinStore
@_exported import TocsinSupport
@_exported import TocsinTelephony
