data_tests:
  - name: booking_amount_under_200
    description: >-
      Some delivered bookings have a booking_amount under 200. They are loaded and counted like any other. Look at them
      only if that is too little for your listings or your currency.
