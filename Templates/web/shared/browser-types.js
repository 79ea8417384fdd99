// What the type checker's own library lacks: the parts of Leaflet that the pages use, and a few browser interfaces.
// No page loads this file. It has no import or export, so the type checker knows these names everywhere.

/**
 * @typedef {object} Leaflet.LatLng
 * @property {number} lat
 * @property {number} lng
 * @property {() => Leaflet.LatLng} wrap Brings the longitude between -180 and 180.
 */

/** @typedef {Leaflet.LatLng | [lat: number, lon: number]} Leaflet.Position */

/** @typedef {{latlng: Leaflet.LatLng}} Leaflet.Click */

/** @typedef {{isValid: () => boolean}} Leaflet.Bounds */

/**
 * @typedef {object} Leaflet.Map
 * @property {(centre: Leaflet.Position, zoom: number) => Leaflet.Map} setView
 * @property {(centre: Leaflet.Position, options: object) => void} panTo
 * @property {(bounds: Leaflet.Bounds, options: object) => void} fitBounds
 * @property {() => Leaflet.LatLng} getCenter
 * @property {() => number} getZoom
 * @property {(name: string) => HTMLElement} createPane
 * @property {(options: object) => void} locate
 * @property {(pixel: Leaflet.Pixel, zoom: number) => Leaflet.LatLng} unproject
 * @property {(name: 'click' | 'move' | 'moveend' | 'zoomend', listener: (event: Leaflet.Click) => void) => void} on
 * @property {(name: 'click', event: Leaflet.Click) => void} fire
 * @property {() => void} invalidateSize
 * @property {() => void} remove
 */

/**
 * @typedef {object} Leaflet.Layer
 * @property {<Self>(this: Self, parent: Leaflet.Map | Leaflet.Group) => Self} addTo
 * @property {(content: HTMLElement, options: object) => void} bindTooltip
 * @property {(name: 'click', listener: () => void) => void} on
 * @property {() => void} remove
 */

/**
 * @typedef {Leaflet.Layer & {
 *   options: {interactive: boolean},
 *   setLatLng: (position: Leaflet.Position) => void,
 *   setRadius: (pixels: number) => void,
 * }} Leaflet.Marker
 */

/**
 * @typedef {Leaflet.Layer & {
 *   addLayer: (layer: Leaflet.Layer) => void,
 *   clearLayers: () => void,
 * }} Leaflet.Group
 */

/** @typedef {{z: number, scaleBy: (size: Leaflet.Pixel) => Leaflet.Pixel}} Leaflet.Tile */

/** @typedef {{x: number, y: number}} Leaflet.Pixel */

/** @typedef {{getTileSize: () => Leaflet.Pixel}} Leaflet.Grid */

/**
 * @typedef {object} Leaflet.Library
 * @property {(element: HTMLElement, options: object) => Leaflet.Map} map
 * @property {(lat: number, lon: number) => Leaflet.LatLng} latLng
 * @property {(centre: Leaflet.Position, options: object) => Leaflet.Layer} circle
 * @property {(centre: Leaflet.Position, options: object) => Leaflet.Marker} circleMarker
 * @property {(line: Leaflet.Position[] | Leaflet.Position[][], options: object) => Leaflet.Layer} polyline
 * @property {(shapes: Api.GeoJSON, options: object) => Leaflet.Layer} geoJSON
 * @property {(url: string, options: object) => Leaflet.Layer} tileLayer
 * @property {() => Leaflet.Group} layerGroup
 * @property {(layers?: Leaflet.Layer[]) => Leaflet.Group & {getBounds: () => Leaflet.Bounds}} featureGroup
 * @property {{extend: (methods: object) => new () => Leaflet.Layer}} GridLayer
 * @property {Record<'zoom' | 'scale', (options: object) => Pick<Leaflet.Layer, 'addTo'>>} control
 */

/**
 * @typedef {object} Browser.ScreenLock
 * @property {boolean} released
 * @property {() => Promise<void>} release
 */

/** @typedef {{request: (kind: 'screen') => Promise<Browser.ScreenLock>}} Browser.WakeLock */

/** @typedef {DeviceOrientationEvent & {webkitCompassHeading?: number}} Browser.CompassEvent */
