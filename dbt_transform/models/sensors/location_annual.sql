{{ annual_means(ref('location_daily'), ['location_key']) }}
