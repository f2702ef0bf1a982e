declare const echarts: typeof import("echarts");
